; The Windows installer, for one user and without an administrator. .ci/installer builds it.

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh

!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\selten-lab"
!define WINDOW "$INSTDIR\Selten Lab.exe"
!define SHORTCUT "$SMPROGRAMS\Selten Lab.lnk"

Name "Selten Lab ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Selten Lab"

!define MUI_WELCOMEPAGE_TEXT "This installs Selten Lab for you alone, and adds it to the Start \
    menu. It needs no administrator."
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows lets nobody write to a program that is running.
!macro StopIfRunning PROGRAM
    ${If} ${FileExists} "${PROGRAM}"
        ClearErrors
        FileOpen $0 "${PROGRAM}" a
        ${If} ${Errors}
            MessageBox MB_ICONSTOP "Close Selten Lab first, and then try again." /SD IDOK
            Abort
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

; By name, so that whatever the user has saved in the folder stays.
!macro RemoveProgram
    !insertmacro StopIfRunning "${WINDOW}"
    !insertmacro StopIfRunning "$INSTDIR\selten-lab.exe"
    RMDir /r "$INSTDIR\_internal"
    Delete "${WINDOW}"
    Delete "$INSTDIR\selten-lab.exe"
    Delete "$INSTDIR\selten-lab.png"
    Delete "$INSTDIR\CITATION.cff"
    Delete "$INSTDIR\LICENSE"
    Delete "$INSTDIR\NOTICES.txt"
    Delete "$INSTDIR\uninstall.exe"
!macroend

Section
    ${If} ${FileExists} "$INSTDIR\selten-lab.exe"
        !insertmacro RemoveProgram
    ${EndIf}
    SetOutPath "$INSTDIR"
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    SetOutPath "$DOCUMENTS" ; the shortcut starts there, and so do the file dialogs
    CreateShortcut "${SHORTCUT}" "${WINDOW}"
    WriteRegStr HKCU "${LISTING}" DisplayName "Selten Lab"
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro RemoveProgram
    RMDir "$INSTDIR"
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${LISTING}"
SectionEnd

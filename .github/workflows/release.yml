name: Build and self-test

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Qt's wheels lack the text of their licence, and only Linux has a copy to hand.
  licences:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/upload-artifact@v4
        with:
          name: licences
          path: /usr/share/common-licenses/*GPL-3
          if-no-files-found: error
          retention-days: 1

  build:
    needs: licences
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      SELTEN_LAB_LICENCES: ${{ github.workspace }}/build/licences
      PYINSTALLER_STRICT_BUNDLE_CODESIGN_ERROR: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: licences
          path: build/licences
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo bash -c 'root=.; source .ci/setup; set_up_system "${window_packages[@]}" binutils'
      - name: Build
        run: |
          python -m pip install 'uv>=0.13,<0.14'
          uv sync --frozen --no-install-project --all-groups
          uv run --no-sync pyinstaller --noconfirm build.spec
      - name: Self-test the unpacked archive
        run: |
          unpacked="$RUNNER_TEMP/Selten Lab"
          mkdir "$unpacked"
          if [ "$RUNNER_OS" = Windows ]; then
            7z x dist/selten-lab-*.zip "-o$unpacked"
          else
            tar -xzf dist/selten-lab-*.tar.gz -C "$unpacked"
          fi
          cd "$unpacked"
          selten-lab/selten-lab --self-test
      - name: Make the disk image, and self-test the app in it
        if: runner.os == 'macOS'
        run: |
          archive=$(echo dist/selten-lab-*.tar.gz)
          image=${archive%.tar.gz}.dmg contents="$RUNNER_TEMP/image" mounted="$RUNNER_TEMP/mounted"
          ditto "dist/selten-lab/Selten Lab.app" "$contents/Selten Lab.app"
          ln -s /Applications "$contents/Applications"
          hdiutil create -volname "Selten Lab" -srcfolder "$contents" -fs HFS+ -format UDZO "$image"
          hdiutil attach -readonly -nobrowse -mountpoint "$mounted" "$image"
          app="$mounted/Selten Lab.app"
          codesign --verify --deep --strict "$app"
          grep -q "GNU LESSER GENERAL PUBLIC LICENSE" "$app/Contents/Resources/NOTICES.txt"
          "$app/Contents/MacOS/Selten Lab" --self-test
          hdiutil detach -force "$mounted"
      - uses: actions/upload-artifact@v4
        with:
          name: selten-lab-${{ matrix.os }}
          path: dist/selten-lab-*
          if-no-files-found: error

  # On Linux, with the script that .ci/windows tries under Wine.
  installer:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: selten-lab-windows-latest
          path: dist
      - run: sudo bash -c 'root=.; source .ci/setup; set_up_system nsis'
      - run: .ci/installer dist/selten-lab-*.zip
      - uses: actions/upload-artifact@v4
        with:
          name: selten-lab-installer
          path: dist/selten-lab-*-setup.exe
          if-no-files-found: error

  install:
    needs: installer
    runs-on: windows-latest
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: selten-lab-installer
      - name: Install, self-test and uninstall
        shell: pwsh
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\Selten Lab"
          Start-Process (Get-Item selten-lab-*-setup.exe).FullName /S -Wait
          & "$folder\selten-lab.exe" --self-test
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          Start-Process "$folder\uninstall.exe" /S -Wait
          if (Test-Path $folder) { throw "The uninstaller left $folder behind." }

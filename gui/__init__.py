from gui.runtime.guard import guard_overrides

guard_overrides()

from workbench.ui import shell

shell.start_page("Settings")

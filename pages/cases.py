from workbench.ui import cases, shell

shell.start_page("Cases")
cases.show_start()
cases.show_all()

from workbench.ui import shell
from workbench.ui.cases import page

page.show(shell.start_page("Cases"))

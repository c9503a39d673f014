from workbench.ui import shell
from workbench.ui.crosscheck import page

page.show(shell.start_page("Cross-check"))

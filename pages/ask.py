from workbench.ui import shell
from workbench.ui.ask import page

page.show(shell.start_page("Ask"))

from workbench.ui import shell
from workbench.ui.checklists import page

page.show(shell.start_page("Checklists"))

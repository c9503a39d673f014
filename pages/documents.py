from workbench.ui import shell
from workbench.ui.documents import page

page.show(shell.start_page("Documents"))

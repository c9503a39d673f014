from workbench.ui import shell
from workbench.ui.review import page

page.show(shell.start_page("Review"))

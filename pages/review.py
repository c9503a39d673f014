from workbench.ui import shell
from workbench.ui.review import stored

stored.show(shell.start_page("Review"))

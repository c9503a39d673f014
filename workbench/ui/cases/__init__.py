"""The Cases page: what is left to do in each case, and signing, exporting and erasing the open one."""

"""The one quantity parser: deadlines, amounts, dates and measures in English prose, as values with units."""

from workbench.text.quantities.cells import cell_quantities
from workbench.text.quantities.quantity import Bound, Quantity
from workbench.text.quantities.scales import Scale, cell_scale
from workbench.text.quantities.scan import find_quantities
from workbench.text.quantities.units import QuantityKind

__all__ = ["Bound", "Quantity", "QuantityKind", "Scale", "cell_quantities", "cell_scale", "find_quantities"]

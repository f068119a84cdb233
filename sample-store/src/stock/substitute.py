"""Swaps an item that is out of stock."""


class AllergenMismatch(Exception):
    pass


def price_of_swap(line, substitute):
    if not line.allow_substitution:
        return None
    if substitute.allergens - line.item.allergens:
        raise AllergenMismatch(substitute.sku)
    return min(line.ordered_pence, substitute.pence)

"""The `larder pay` commands."""

from itertools import groupby


def find_duplicates(charges, since):
    def purchase(charge):
        return charge.order_id, charge.amount_pence

    recent = sorted((charge for charge in charges if charge.created >= since), key=purchase)
    groups = (list(group) for _, group in groupby(recent, purchase))
    return [group for group in groups if len(group) > 1]

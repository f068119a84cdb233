"""Money is a whole number of pence."""

from decimal import ROUND_HALF_UP, Decimal


class Pence(int):
    def __new__(cls, amount):
        if isinstance(amount, float):
            raise TypeError("money never goes through a float")
        return super().__new__(cls, amount)


def price_for_weight(pence_per_kilo, grams):
    exact = Decimal(pence_per_kilo) * grams / 1000
    return Pence(exact.quantize(Decimal(1), ROUND_HALF_UP))

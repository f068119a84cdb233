"""Prices a basket."""


def price_basket(basket, find_promotion):
    total_pence = 0
    for line in basket.lines:
        promotion = find_promotion(line.sku)
        total_pence += promotion.apply(line) if promotion else line.unit_pence * line.quantity
    return total_pence

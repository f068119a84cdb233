"""Holds stock during checkout."""

from datetime import timedelta

HOLD = timedelta(minutes=15)


def lock_stock(database, skus):
    query = "SELECT sku, on_hand FROM stock_levels WHERE sku = ANY(%s) ORDER BY sku FOR UPDATE"
    return dict(database.execute(query, [skus]))


def reserve_basket(database, basket, now):
    lock_stock(database, [line.sku for line in basket.lines])
    for line in basket.lines:
        database.execute(
            "INSERT INTO stock_reservations (sku, quantity, expires_at) VALUES (%s, %s, %s)",
            [line.sku, line.quantity, now + HOLD],
        )

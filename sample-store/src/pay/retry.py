"""Charges a card, and tries again after a timeout."""

import time
from uuid import uuid4

ATTEMPTS = 3
BACKOFF_SECONDS = 0.5


def charge_with_retry(provider, payment):
    if payment.idempotency_key is None:
        payment.idempotency_key = uuid4()
        payment.commit()
    for attempt in range(ATTEMPTS):
        try:
            return provider.charge(
                order_id=payment.order_id,
                amount_pence=payment.amount_pence,
                key=payment.idempotency_key,
            )
        except TimeoutError:
            time.sleep(BACKOFF_SECONDS * 2**attempt)
    # A timeout is not a failure: reconciliation finds out what happened.
    return payment.mark_unknown()

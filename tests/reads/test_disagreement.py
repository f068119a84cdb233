"""Two statements about the same code. `disagree` and `agree` tell which pairs draw a warning."""

import pytest

from gitmem.reads.disagreement import claims_in, disagreement

FIVE = "Default timeout is 5 seconds per operation: connect, read, write and pool each get that."
DISAGREE = [
    ("There is no timeout", "The timeout is 5 seconds"),
    ("The default timeout is 30 seconds", FIVE),
    ("Requests time out after 30s by default", FIVE),
    ("The timeout defaults to one minute, that is 60 seconds", FIVE),
    ("There is no default timeout", FIVE),
    ("We retry a failed charge five times", "A charge is retried 3 times, with the same key."),
    ("MAX_REDIRECTS = 30", "`MAX_REDIRECTS` is 20, as in browsers."),
    ("The pool holds 1,000 connections", "At most 100 connections are kept in the pool."),
    ("Redirects are followed", "Redirects are not followed by default; pass follow_redirects."),
    ("The client doesn't verify certificates", "The client verifies certificates against certifi."),
    ("HTTP/2 is disabled by default", "HTTP/2 is enabled by default. It needs the h2 package."),
    ("The default encoding is latin-1", "Default encoding is utf-8, unless the header says."),
    ("Passwords use bcrypt", "Passwords use argon2 since the audit."),
    ("charge raises ValueError", "`charge` raises `Declined` when the card is refused."),
    ("The cache is never cleared", "The cache is cleared on each deploy."),
    ("Retries no longer reuse the key", "Retries reuse the idempotency key."),
    ("Tokens expire after 2 hours", "A token expires after 15 minutes, so refresh it early."),
    ("verify defaults to False", "verify defaults to True"),
    ("The limit is 10 MB", "Uploads have a limit of 5 MB because of the proxy."),
]
AGREE = [
    ("The default timeout is 5 seconds", FIVE),
    ("The default timeout is 5000 ms", FIVE),
    ("The default timeout is not 30 seconds", FIVE),
    ("Pass None to disable the timeout", FIVE),
    ("The timeout was chosen in 2019 by the maintainers", FIVE),
    ("The connect timeout is 3 seconds", "The read timeout is 30 seconds"),
    ("A charge is retried 3 times", "Retries wait 2 seconds"),
    ("The client is thread-safe", "The client is slow to create"),
    ("The client is not thread-safe", "The client keeps a pool of connections"),
    ("Never log the key", "Retries reuse the key"),
    ("Redirects are not followed", "Redirects aren't followed, and the body is not read."),
    ("GET requests are retried", "POST requests are not retried"),
    ("Reads are cached", "Reads are cached. Reads are not cached in tests."),
    ("It is 30 seconds in tests", "The pool has 10 connections"),
    ("charge returns a Receipt", "charge raises Declined"),
    ("", FIVE),
]


@pytest.mark.parametrize(("one", "other"), DISAGREE)
def test_disagree(one, other):
    assert disagreement(claims_in(one), claims_in(other))
    assert disagreement(claims_in(other), claims_in(one))


@pytest.mark.parametrize(("one", "other"), AGREE)
def test_agree(one, other):
    assert not disagreement(claims_in(one), claims_in(other))
    assert not disagreement(claims_in(other), claims_in(one))

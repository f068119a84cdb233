"""Two statements about the same code. `disagree` and `agree` tell which pairs draw a warning."""

import pytest

from gitmem.reads.disagreement.claims import claims_in
from gitmem.reads.disagreement.comparing import disagreement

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
    ("Sessions last a week", "Sessions last 30 days"),
    ("The job runs daily", "The job runs hourly"),
    ("The job runs at 02:00", "The job runs at 02:30"),
    ("Requires Node 18.2.0", "Needs Node 20.1.0"),
    ("The offset starts at -1", "The offset starts at 1"),
    ("The limit is 100 requests per minute", "The limit is 100 requests per hour"),
    ("The batch size was raised from 100 to 500", "The batch size is 100"),
    ("The connect timeout is 5s, the read timeout is 30s", "The read timeout is 5s"),
    ("maxRetries is 5", "We allow at most 3 retries"),
    ("Default timeout is 30", FIVE),
    ("The default timeout is None", FIVE),
    ("Prices are stored in cents", "Prices are stored in dollars"),
    ("The bucket is in us-east-1", "The bucket is in eu-west-2"),
    ("parse() returns None on bad input", "parse() throws on bad input"),
    ("The config is immutable", "The config is mutable"),
    ("The field is nullable", "The field is non-nullable"),
    ("Compression is on", "Compression is off"),
    ("Validation runs before the save", "Validation runs after the save"),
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
    ("Default timeout is 5000", FIVE),
    ("Backups are kept for 12 months", "Backups are kept for one year"),
    ("The timeout was 5 seconds before v2", "The timeout is 30 seconds"),
    ("The timeout is between 1 and 60 seconds", "The timeout is 5 seconds"),
    ("The timeout is 30 seconds in production", "The timeout is 1 second in tests"),
    ("Returns 200 on success", "Returns 500 on failure"),
    ("parse() returns None on empty input", "parse() raises ValueError on bad input"),
    ("Passwords have at least 8 characters", "Passwords have at most 64 characters"),
    ("Signed requests are logged", "Unsigned requests are logged"),
    ("It does not run before the save", "It runs after the save"),
    ("It is used in billing", "It is used in the admin panel"),
    ("Don't forget to close the client", "Close the client"),
    ("The default page size is 50", "The maximum page size is 200"),
    ("Retries default to 0", "It needs a default or all four parts"),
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

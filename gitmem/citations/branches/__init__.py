"""Memory follows the checkout: tells another branch's code from code that this one changed."""

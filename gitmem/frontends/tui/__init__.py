"""The terminal browser, on Textual. It only reads.

No text of a memory is ever given to Textual or Rich as a string, which they would read as
markup: it goes through `plain`, or through the markdown of `render`.
"""

"""One kind of write a file. Each fills a draft, and `writer` alone carries drafts out."""

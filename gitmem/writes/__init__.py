"""One kind of write per file. Each fills a draft, which `writer` alone carries out."""

"""A second implementation of the games and the books, to hold the product to.

It uses only the standard library, counts in integer cents, and must never import the product.
`floor.deal_floor` makes a random casino's play log; `books.books` says what any log adds up to.
"""

# N is allocated black, so it is never scanned. It takes over the only reference to B.
root -> A -> B

new root -> N
store N -> B
cut A -> B

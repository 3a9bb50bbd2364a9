# B and C die during marking. A snapshot barrier keeps them until the next cycle;
# an insertion barrier frees them now.
root -> A -> B -> C

cut A -> B

# No write barrier sees a store to a local variable. Deletion barriers catch the cut;
# insertion barriers must scan the stack again in the final pause.
root -> A -> B

store root -> B
cut A -> B

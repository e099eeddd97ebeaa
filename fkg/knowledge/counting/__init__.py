"""The one counting engine, which both the queries and the stored edges use.

Every number comes from one product of sparse matrices of ones:

    (sets × looks) @ (looks × styles) = (sets × styles), the looks of each set that wear each style

Take a `snapshot` of four looks in three posts:

    look  post  occasion  in view       garments
    0     0     work      upper, lower  white shirt, blue jeans
    1     0     work      upper, lower  white shirt, black pants
    2     1     work      upper         a shirt of unknown colour
    3     2     beach     upper, lower  red shirt, blue jeans

A `LookMatrix` has a row for each look. Its columns are styles, outfits or attributes; here, styles by colour.

>>> matrix = StyleMatrix(snapshot, [("color",)])
>>> columns = np.unique(matrix.ones.indices)  # The others are empty.
>>> matrix.keys(columns).to_list()
['shirt', 'shirt|color=white', 'shirt|color=red', 'jeans|color=blue', 'pants|color=black']
>>> print(matrix.ones[:, columns].toarray())
[[0 1 0 1 0]
 [0 1 0 0 1]
 [1 0 0 0 0]
 [0 0 1 1 0]]

`LookSets` has a row for each set of looks that a question asks about; here, work and the beach.

>>> sets = LookSets(snapshot, [Slice(occasion=name).looks(snapshot) for name in ("work", "beach")])
>>> print(sets.ones.toarray())
[[1 1 1 0]
 [0 0 0 1]]

`Counts.looks` is their product. `Counts.posts` counts a post once, however many of its looks have the style.

>>> counts = Counts(matrix, sets)
>>> print(counts.looks[:, columns])
[[1 2 0 1 1]
 [0 0 1 1 0]]
>>> print(counts.posts[:, columns])
[[1 1 0 1 1]
 [0 0 1 1 0]]

A share is a count over its total: the looks on which the style could have been seen. At work, three looks show the
upper half, and the colour is known for two of their three shirts, so a coloured shirt has the total 3 × 2/3 = 2. Only
two looks show the lower half. The first column, the shirt of unknown colour, serves only to work this out.

>>> print(counts.total(0, columns[1:]))
[2 2 2 2]

A fact is a cell with its `Support`, which compares its share with that in a wider set; here, all four looks.

>>> everyone = Counts(matrix, LookSets(snapshot, [Slice().looks(snapshot)]))
>>> facts = with_keys(frequent_facts(counts, everyone, min_posts=1), matrix)
>>> facts["set", "key", "count", "posts", "total", "share", "lift"].row(0)
(0, 'shirt|color=white', 2, 1, 2, 1.0, 1.5)

Evidence is people, not posts. In `Counts.discounted`, a look counts as 1 over the posts that its author has in its set
(`LookSets.weights`). Rankings, comparisons and scores go by those numbers. Here each post has its own author, so they
are the same.

For what is worn together, the sets are the wearers of each style (`LookMatrix.looks_with`). Aggregation computes the
same products for batches of authors, and adds them up as `SparseCounts`.
"""

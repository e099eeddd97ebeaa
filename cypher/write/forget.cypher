FOREACH (hash IN $hashes |
  CREATE (:FkgForgotten {fkg: true, name: 'forgotten', hash: hash}))

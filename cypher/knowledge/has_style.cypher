RETURN EXISTS { (:Style {key: $key}) } AS found

UNWIND $keys AS key
RETURN EXISTS { (:Style {key: key}) } AS found

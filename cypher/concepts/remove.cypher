MATCH (concept:FkgConcept {phrase: $phrase})
DETACH DELETE concept

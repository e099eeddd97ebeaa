// @neo4j/graphql on fkg's stored edges, served by GraphQL Yoga. It prints its address. `--cache` keeps whole answers.
import { createServer } from "node:http";
import { useResponseCache } from "@graphql-yoga/plugin-response-cache";
import { Neo4jGraphQL } from "@neo4j/graphql";
import { createYoga } from "graphql-yoga";
import neo4j from "neo4j-driver";

const typeDefs = `
  type Support @relationshipProperties {
    gender: String!
    count: Int!
    total: Int!
    share: Float!
    lift: Float!
    weight: Float!
  }
  type Style @node {
    key: String!
    name: String!
    level: Int!
    wearsAt: [Occasion!]! @relationship(type: "WEARS_AT", direction: OUT, properties: "Support")
    matches: [Style!]! @relationship(type: "MATCHES", direction: OUT, properties: "Support")
  }
  type Occasion @node {
    name: String!
    styles: [Style!]! @relationship(type: "WEARS_AT", direction: IN, properties: "Support")
  }
`;

const { PEER_URI, PEER_USERNAME, PEER_PASSWORD } = process.env;
const driver = neo4j.driver(PEER_URI, neo4j.auth.basic(PEER_USERNAME, PEER_PASSWORD), { telemetryDisabled: true });
const yoga = createYoga({
  schema: await new Neo4jGraphQL({ typeDefs, driver }).getSchema(),
  context: { sessionConfig: { database: "neo4j" } },
  plugins: process.argv.includes("--cache") ? [useResponseCache({ session: () => null })] : [],
});
const server = createServer(yoga);
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/graphql`));

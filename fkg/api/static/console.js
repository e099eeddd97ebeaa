const FIRST_QUERY = `# Press the play button. Ctrl-Space completes a name, and the book opens the schema.
# If the server has a token, put {"Authorization": "Bearer TOKEN"} under Headers.
{
  whatToWear(occasion: "conference", among: {gender: MALE}, category: "clothing") {
    style { name }
    support { share count total }
  }
  coverage { looks occasions { name looks } }
}
`;

ReactDOM.createRoot(document.getElementById("console")).render(
  React.createElement(GraphiQL, {
    fetcher: GraphiQL.createFetcher({ url: location.pathname, enableIncrementalDelivery: false }),
    defaultQuery: FIRST_QUERY,
  }),
);

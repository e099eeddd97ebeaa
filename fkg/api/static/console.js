const FIRST_QUERY = `# Ctrl-Enter runs, Ctrl-Space completes.
# If the server has a token, add the header
# {"Authorization": "Bearer TOKEN"} below.
{
  whatToWear(
    occasion: "conference"
    among: {gender: MALE}
  ) {
    style { name }
    support { share count total }
  }
  coverage { occasions { name looks } }
}
`;

// The explorer's, if it was entered in this tab.
const token = sessionStorage.getItem("fkg-token");

ReactDOM.createRoot(document.getElementById("console")).render(
  React.createElement(GraphiQL, {
    fetcher: GraphiQL.createFetcher({ url: location.pathname, enableIncrementalDelivery: false }),
    defaultQuery: FIRST_QUERY,
    query: new URLSearchParams(location.hash.slice(1)).get("query") ?? undefined,
    headers: token ? JSON.stringify({ Authorization: `Bearer ${token}` }) : undefined,
  }),
);

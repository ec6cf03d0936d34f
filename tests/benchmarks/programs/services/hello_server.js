// The twin of hello_server.psm.
const body = '{"message":"hello"}';
const server = require("http").createServer((request, response) => {
  response.setHeader("Content-Type", "application/json");
  response.end(body);
});
server.listen(0, "127.0.0.1", () => console.log(`${server.address().port}`));

// Loads packages from the folder that ./install filled, and keeps their servers on loopback.
"use strict";
const net = require("node:net");
const path = require("node:path");

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
  return listen.call(this, port, "127.0.0.1", ...rest.filter((word) => typeof word === "function"));
};

module.exports = require("node:module").createRequire(
  path.resolve(process.env.NADIR_COUNTERPARTS, "package.json"),
);

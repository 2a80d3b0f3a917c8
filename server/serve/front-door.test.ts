import { expect, test } from "vitest";
import { clientFinder } from "./client";
import { hostChecker } from "./host";

test.each([
  ["127.0.0.1:3000", true],
  ["[::1]:3000", true],
  ["LOCALHOST", true],
  ["listening.test:3000", true],
  ["public.test.", true],
  ["listed.test:80", true],
  ["other.test", false],
  ["public.test.other.test", false],
  ["127.0.0.1.other.test", false],
  ["", false],
  [undefined, false],
])("the host %s is the server's: %s", (host, expected) => {
  const isOurs = hostChecker(
    { publicUrl: "https://public.test", allowedHosts: ["listed.test"] },
    "listening.test",
  );
  expect(isOurs(host)).toBe(expected);
});

test.each([
  [[], "192.0.2.1", "203.0.113.9", "192.0.2.1"],
  [["192.0.2.0/24"], "::ffff:192.0.2.1", "198.51.100.1, 203.0.113.9", "203.0.113.9"],
  [["192.0.2.0/24"], "198.51.100.1", "203.0.113.9", "198.51.100.1"],
  [["loopback"], "::1", "203.0.113.9:51234", "203.0.113.9"],
  [["loopback"], "::1", "[2001:db8::7]:51234", "2001:db8::/64"],
  [["loopback"], "::1", "not an address", "unknown"],
  [[], "2001:db8:0:1:2:3:4:5", undefined, "2001:db8:0:1::/64"],
  [[], "fe80::1%eth0", undefined, "fe80::/64"],
  [[], undefined, undefined, "unknown"],
])("trusting %j, a request from %s for %s counts against %s", (trusted, remoteAddress, forwarded, client) => {
  const socket = { remoteAddress };
  expect(
    clientFinder(trusted)({ socket, connection: socket, headers: { "x-forwarded-for": forwarded } }),
  ).toBe(client);
});

/** The URL carries only the code, so that a link cannot put its own words on the page. */
export const REFUSALS = new Map([
  [
    "wrong_token",
    "That is not this server's token. One that was printed at start-up changes at every start.",
  ],
  ["too_many_attempts", "Too many sign-ins from this address have failed. Try again in a minute."],
  [
    "wrong_origin",
    "This is not the dashboard's public address. Behind a proxy, check its publicUrl setting.",
  ],
  ["no_role", "Your account has no role in Tidemark. Ask its administrator for one."],
  ["provider_unreachable", "The identity provider cannot be reached. The server's log gives the cause."],
  ["provider_refused", "Single sign-on did not complete. Try again; the server's log gives the cause."],
]);

// Failures in a visitor's terms. The server words its refusals for people who write requests.

import { h } from "../shared/dom.js";
import { failure } from "../shared/widgets.js";
import { toast } from "./toast.js";

const BY_CODE = {
  invalid_request: "Part of this link or form is not valid.",
  outside_data: "Your start is outside the area that this map covers.",
  destination_outside_data: "The destination is beyond the streets that this map knows.",
  no_streets: "This map has no streets for this means of travel.",
  too_many_words: "That is too many words. Try a shorter search.",
  must_does_not_fit: "A stop that you kept does not fit this plan.",
  destination_too_far: "The way to your destination alone takes longer than this plan.",
  nothing_to_swap: "Nothing else like it fits there. You can drop the stop instead.",
  unknown_place: "This place is no longer listed.",
  unreachable: "No way leads there for this means of travel.",
};
// By status, since a proxy may refuse too, and gives no code.
const TOO_MANY = "That was a lot at once. Wait a moment and try again.";

const reworded = ({ status, code, message }) =>
  status === 429 ? TOO_MANY : (BY_CODE[code] ?? message);

export function trouble({ error, retry }, ...actions) {
  // Only the server's sentence says which part is not valid.
  const detail = error.code === "invalid_request" && h("small", error.message);
  const message = [reworded(error), detail];
  return failure({ error: { status: error.status, message }, retry }, ...actions);
}

export const toastTrouble = (error) =>
  toast(error.status >= 500 ? "That did not work. Try again in a moment." : reworded(error));

// Failures in a visitor's terms. The server words its refusals for people who write requests.

import { failure } from "../shared/widgets.js";
import { toast } from "./toast.js";

const REWORDINGS = [
  [/^The destination .*outside the/, "The destination is beyond the streets that this map knows."],
  [/outside the (street )?data/, "Your start is outside the area that this map covers."],
  [/^must |is in must|the rest of must/, "A stop that you kept does not fit this plan."],
  [/unreachable/, "No way leads there for this means of travel."],
  [/no (such place|place with that id)/, "This place is no longer listed."],
  [/too many words|different words/, "That is too many words. Try a shorter search."],
  [/parameter|_lat|_lon/, "Part of this link or form is not valid."],
];

function reworded(error) {
  if (error.status === 429) return "That was a lot at once. Wait a moment and try again.";
  if (error.status >= 500) return error.message;
  return REWORDINGS.find(([pattern]) => pattern.test(error.message))?.[1] ?? error.message;
}

export const trouble = ({ error, retry }, ...actions) =>
  failure({ error: { status: error.status, message: reworded(error) }, retry }, ...actions);

export const toastTrouble = (error) =>
  toast(error.status >= 500 ? "That did not work. Try again in a moment." : reworded(error));

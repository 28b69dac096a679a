// Failures in a visitor's terms. The server words its refusals for people who write requests.

import { detail, failure } from "../shared/widgets.js";
import { t } from "../shared/words.js";
import { toast } from "./toast.js";

const BY_CODE = {
  invalid_request: t("Part of this link or form is not valid."),
  outside_data: t("Your start is outside the area that this map covers."),
  destination_outside_data: t("The destination is beyond the streets that this map knows."),
  no_streets: t("This map has no streets for this means of travel."),
  too_many_words: t("That is too many words. Try a shorter search."),
  must_does_not_fit: t("A stop that you kept does not fit this plan."),
  destination_too_far: t("The way to your destination alone takes longer than this plan."),
  nothing_to_swap: t("Nothing else like it fits there. You can drop the stop instead."),
  unknown_place: t("This place is no longer listed."),
  unreachable: t("No way leads there for this means of travel."),
};
// By status, since a proxy may refuse too, and gives no code.
const TOO_MANY = t("That was a lot at once. Wait a moment and try again.");

const reworded = ({ status, code, message }) =>
  status === 429
    ? TOO_MANY
    : (BY_CODE[code] ?? (code && status < 500 ? BY_CODE.invalid_request : message));

export function trouble({ error, retry }, ...actions) {
  // Only the server's sentence says which part is not valid.
  const message = [reworded(error), error.code === "invalid_request" && detail(error)];
  return failure({ error: { status: error.status, message }, retry }, ...actions);
}

export const toastTrouble = (error) =>
  toast(error.status >= 500 ? t("That did not work. Try again in a moment.") : reworded(error));

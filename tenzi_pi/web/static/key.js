// Keeps the host's key for this tab. It lets the host's pages in after a new party changes the code.

import { ifAllowed } from "./common.js";

const NAME = "tenzi host";
let key = ifAllowed(() => sessionStorage.getItem(NAME)) ?? "";

export const keyHeader = () => ({ "X-Host-Key": key });

export function keepKey(given) {
  key = given;
  ifAllowed(() => sessionStorage.setItem(NAME, key));
}

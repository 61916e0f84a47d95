/* A fragment in another site's page is dark if the text around it is light. It follows the site's
   own switch, which sets an attribute at the top of the page, and the system's. */
{
  const fragment = document.currentScript?.parentElement;
  const follow = () => {
    if (!fragment?.parentElement) return;
    /* Mixing gives red, green and blue from 0 to 1, however the site writes its colors. */
    fragment.style.outlineColor = `color-mix(in srgb, ${getComputedStyle(fragment.parentElement).color} 100%, black)`;
    const [red, green, blue] = (getComputedStyle(fragment).outlineColor.match(/[\d.]+/g) ?? []).map(Number);
    fragment.classList.toggle("ss-dark", red + green + blue > 1.5);
  };
  const observer = new MutationObserver(follow);
  for (const top of [document.documentElement, document.body]) observer.observe(top, { attributes: true });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", follow);
  for (const type of ["load", "transitionend"]) addEventListener(type, follow);
  follow();
}

// While the page shows a job, fetch the page again and take what has changed.
// An event stream for each job would use up the six connections that a browser gives a server.
const jobsIn = (page) => [...page.querySelectorAll("[data-job]")];
const ids = (jobs) => jobs.map((job) => job.dataset.job).join();

function show(fresh) {
  const shown = jobsIn(document), jobs = jobsIn(fresh);
  if (ids(shown) === ids(jobs)) {
    shown.forEach((job, index) => job.replaceWith(jobs[index]));
    return;
  }
  const focused = document.activeElement.href;
  document.querySelector("main").replaceWith(fresh.querySelector("main"));
  [...document.links].find((link) => link.href === focused)?.focus({ preventScroll: true });
}

while (jobsIn(document).length) {
  await new Promise((resume) => setTimeout(resume, 1000));
  if (document.hidden) continue;
  // A server that is restarting is asked again on the next turn.
  const html = await fetch(location.href).then((answer) => answer.text(), () => "");
  const fresh = new DOMParser().parseFromString(html, "text/html");
  if (fresh.querySelector("main")) show(fresh);
}

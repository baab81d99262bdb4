"""What earlier builds found out, kept in the user's cache folder. A damaged cache may only cost time.

`store` is the folder, and `fingerprints` says whether a file or the tool has changed. Three modules
build on those, from the coarsest to the finest: `idle_hook` skips a whole call of the hook, `finished_jobs` a job
whose files are as it left them, and `steps` the descriptions, entries and result files that have not changed.
"""

"""What earlier builds found out, kept in the user's cache folder. A fault here may cost time, and nothing else.

`store` is the folder, and `fingerprints` says whether a file or the tool has changed. On those, `finished_jobs` skips a
job whose files are as it left them, and `parsed_files` spares reading a result file again.
"""

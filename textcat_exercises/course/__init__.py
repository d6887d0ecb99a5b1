"""From a master to a grade.

`author` hands a course out, and `student` takes it. A submission then goes one way, which
`grade/grade_class.py` lists: download (`lms`), notebook (`notebook`), results (`runner`), ledger
(`ledger`), the instructor's rules (`policy`), and pages and files (`marking`, `reports`).
"""

"""Files in, one submission per student and lesson out.

A delivery is listed (`sources`), grouped into what each student handed in (`handins`, `students`)
and split by lesson (`sorting`). Every attempt is kept (`dossier`), and `decision` picks from them.
"""

from autograder.inbox.delivery import Delivery, Parcel, Terms
from autograder.inbox.receiving import Inbox, Submission, receive
from autograder.inbox.students import Student, class_list

__all__ = ["Delivery", "Inbox", "Parcel", "Student", "Submission", "Terms", "class_list", "receive"]

"""Files in, one submission per student and lesson out."""

from autograder.inbox.delivery import Delivery, Terms
from autograder.inbox.matching import Student, class_list
from autograder.inbox.receiving import Inbox, receive
from autograder.inbox.submissions import Submission

__all__ = ["Delivery", "Inbox", "Student", "Submission", "Terms", "class_list", "receive"]

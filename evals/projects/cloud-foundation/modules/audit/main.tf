resource "aws_s3_bucket" "audit" {}

resource "aws_iam_group" "auditors" {
  name = "auditors"
}
